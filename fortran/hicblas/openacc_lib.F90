!> The one extension of the OpenACC run time that HICBLAS needs.
module openacc_lib
  use, intrinsic :: iso_c_binding, only: c_int, c_intptr_t
  implicit none
  private
  public :: acc_get_hip_stream

#ifdef _OPENACC
  ! On an NVIDIA GPU, Sheaf's streams are CUDA's.
  interface
    integer(c_intptr_t) function acc_get_hip_stream(queue) bind(c, name='acc_get_cuda_stream')
      import
      integer(c_int), value :: queue
    end function
  end interface
#else
contains

  !> Without OpenACC every queue is the null stream.
  integer(c_intptr_t) function acc_get_hip_stream(queue)
    integer(c_int), value :: queue
    acc_get_hip_stream = 0 * queue
  end function
#endif
end module openacc_lib
