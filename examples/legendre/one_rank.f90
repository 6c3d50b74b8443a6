!> The module ranks for a program of one process. mpi_ranks.f90 is the same for many.
module ranks
  use ec_parkind, only: jprd
  implicit none
  private
  public :: exchange, my_rank, rank_count, start_ranks, stop_ranks, total

  integer, parameter :: my_rank = 0, rank_count = 1

contains

  subroutine start_ranks(rank_on_node)
    integer, intent(out) :: rank_on_node
    rank_on_node = 0
  end subroutine

  subroutine stop_ranks()
  end subroutine

  real(jprd) function total(share)
    real(jprd), intent(in) :: share
    total = share
  end function

  subroutine exchange(sent, sent_counts, received, received_counts)
    real(jprd), intent(in) :: sent(:, :)
    integer, intent(in) :: sent_counts(0:), received_counts(0:)
    real(jprd), intent(out) :: received(:, :)

    received(:, :received_counts(0)) = sent(:, :sent_counts(0))
  end subroutine

end module ranks
