!> What the transform needs of MPI. Sheaf itself knows nothing of it: each rank has its own, on its own device.
module ranks
  use ec_parkind, only: jprd
  use mpi_f08
  implicit none
  private
  public :: exchange, my_rank, rank_count, start_ranks, stop_ranks, total

  integer, protected :: my_rank, rank_count

contains

  subroutine start_ranks(rank_on_node)
    integer, intent(out) :: rank_on_node
    type(MPI_Comm) :: node
    integer :: provided

    call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
    call MPI_Comm_rank(MPI_COMM_WORLD, my_rank)
    call MPI_Comm_size(MPI_COMM_WORLD, rank_count)
    call MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, my_rank, MPI_INFO_NULL, node)
    call MPI_Comm_rank(node, rank_on_node)
    call MPI_Comm_free(node)
  end subroutine

  subroutine stop_ranks()
    call MPI_Finalize()
  end subroutine

  !> The sum of every rank's share. It returns once all have given theirs.
  real(jprd) function total(share)
    real(jprd), intent(in) :: share
    call MPI_Allreduce(share, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
  end function

  !> Sends each rank its count of columns, and receives likewise. The columns are in the order of the ranks.
  subroutine exchange(sent, sent_counts, received, received_counts)
    real(jprd), intent(in), contiguous :: sent(:, :)
    integer, intent(in) :: sent_counts(0:), received_counts(0:)
    real(jprd), intent(out), contiguous :: received(:, :)
    type(MPI_Datatype) :: column  ! Counting these, not numbers, keeps the counts within MPI's integers.

    call MPI_Type_contiguous(size(sent, 1), MPI_DOUBLE_PRECISION, column)
    call MPI_Type_commit(column)
    call MPI_Alltoallv(sent, sent_counts, starts(sent_counts), column, &
                       received, received_counts, starts(received_counts), column, MPI_COMM_WORLD)
    call MPI_Type_free(column)
  end subroutine

  function starts(counts)
    integer, intent(in) :: counts(:)
    integer :: starts(size(counts)), i

    starts = [(sum(counts(:i - 1)), i = 1, size(counts))]
  end function

end module ranks
