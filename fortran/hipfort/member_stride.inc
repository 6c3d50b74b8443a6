    ! The body of member_stride, for an x of any type.
    integer, intent(in) :: member_rank
    integer(c_int64_t), intent(in) :: packed
    integer(c_int64_t) :: extents(rank(x))

    stride = packed
    if (rank(x) <= member_rank) return
    extents = shape(x, c_int64_t)
    stride = product(extents(:member_rank))
    if (rank(x) > member_rank + 1 .or. stride == 0 .or. extents(rank(x)) < 2) return
    select rank (x)
    rank (1)
      stride = distance(c_loc(x(1)), c_loc(x(2)), storage_size(x))
    rank (2)
      stride = distance(c_loc(x(1, 1)), c_loc(x(1, 2)), storage_size(x))
    rank (3)
      stride = distance(c_loc(x(1, 1, 1)), c_loc(x(1, 1, 2)), storage_size(x))
    end select
