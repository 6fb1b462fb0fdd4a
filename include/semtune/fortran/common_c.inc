! Declares the C functions for common.inc.
pure integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
  import
  type(c_ptr), value :: text
end function c_strlen
pure type(c_ptr) function c_version() bind(c, name='semtune_version')
  import
end function c_version
pure type(c_ptr) function c_last_error() bind(c, name='semtune_last_error')
  import
end function c_last_error
subroutine c_set_last_error(message) bind(c, name='semtune_set_last_error')
  import
  character(kind=c_char), intent(in) :: message(*)
end subroutine c_set_last_error
subroutine c_set_log_callback(callback, user_data) bind(c, name='semtune_set_log_callback')
  import
  type(c_funptr), value :: callback
  type(c_ptr), value :: user_data
end subroutine c_set_log_callback
integer(c_int) function c_log(options, level, message) bind(c, name='semtune_log')
  import
  type(c_ptr), value :: options
  integer(c_int), value :: level
  character(kind=c_char), intent(in) :: message(*)
end function c_log
