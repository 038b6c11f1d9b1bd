! sde_lib.h for Fortran 2003. Compile this file with your own, since each compiler has its own format
! of modules, and link with -lsde. Pass c_loc of a variable, or of a handle that is to be set, and
! c_funloc of a function.
module papi_sde_fortran_wrappers
  use, intrinsic :: iso_c_binding
  implicit none
  private :: c_text, give

  integer, parameter :: PAPI_SDE_RO = 0, PAPI_SDE_RW = 1, PAPI_SDE_DELTA = 0, PAPI_SDE_INSTANT = 16
  integer, parameter :: PAPI_SDE_long_long = 0, PAPI_SDE_int = 1, PAPI_SDE_double = 2, PAPI_SDE_float = 3
  integer, parameter :: PAPI_SDE_SUM = 0, PAPI_SDE_MAX = 1, PAPI_SDE_MIN = 2

  integer, parameter :: PAPI_OK = 0

  ! What papi_sde_hook_list_events is given. Call a member through c_f_procpointer.
  type, bind(c) :: fptr_struct_t
    type(c_funptr) :: init, shutdown, register_counter, register_counter_cb, unregister_counter
    type(c_funptr) :: describe_counter, add_counter_to_group, create_counter, inc_counter
    type(c_funptr) :: create_recorder, create_counting_set, counting_set_insert, counting_set_remove
    type(c_funptr) :: record, reset_recorder, reset_counter, get_counter_handle
  end type

  abstract interface
    type(c_ptr) function init_t(name) bind(c)
      import
      type(c_ptr), value :: name
    end function
    integer(c_int) function register_counter_t(handle, name, mode, type, counter) bind(c)
      import
      type(c_ptr), value :: handle, name
      integer(c_int), value :: mode, type
      type(c_ptr), value :: counter
    end function
    integer(c_int) function register_counter_cb_t(handle, name, mode, type, callback, param) bind(c)
      import
      type(c_ptr), value :: handle, name
      integer(c_int), value :: mode, type
      type(c_funptr), value :: callback
      type(c_ptr), value :: param
    end function
    integer(c_int) function describe_counter_t(handle, name, description) bind(c)
      import
      type(c_ptr), value :: handle, name, description
    end function
  end interface

  interface
    subroutine C_free(memory) bind(c, name='free')
      import
      type(c_ptr), value :: memory
    end subroutine
    type(c_ptr) function c_strdup(text) bind(c, name='strdup')
      import
      character(kind=c_char), intent(in) :: text(*)
    end function
    integer(c_int) function papi_sde_shutdown(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function papi_sde_register_counter(handle, event_name, cntr_mode, cntr_type, &
        counter) bind(c)
      import
      type(c_ptr), value :: handle, counter
      character(kind=c_char), intent(in) :: event_name(*)
      integer(c_int), value :: cntr_mode, cntr_type
    end function
    integer(c_int) function papi_sde_register_counter_cb(handle, event_name, cntr_mode, &
        cntr_type, c_func_ptr, param) bind(c)
      import
      type(c_ptr), value :: handle, param
      character(kind=c_char), intent(in) :: event_name(*)
      integer(c_int), value :: cntr_mode, cntr_type
      type(c_funptr), value :: c_func_ptr
    end function
    integer(c_int) function papi_sde_unregister_counter(handle, event_name) bind(c)
      import
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: event_name(*)
    end function
    integer(c_int) function papi_sde_describe_counter(handle, event_name, event_desc) bind(c)
      import
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: event_name(*), event_desc(*)
    end function
    integer(c_int) function papi_sde_add_counter_to_group(handle, event_name, group_name, &
        group_flags) bind(c)
      import
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: event_name(*), group_name(*)
      integer(c_int), value :: group_flags
    end function
    integer(c_int) function papi_sde_create_counter(handle, event_name, cntr_type, &
        counter_handle) bind(c)
      import
      type(c_ptr), value :: handle, counter_handle
      character(kind=c_char), intent(in) :: event_name(*)
      integer(c_int), value :: cntr_type
    end function
    integer(c_int) function papi_sde_inc_counter(counter_handle, increment) bind(c)
      import
      type(c_ptr), value :: counter_handle
      integer(c_long_long), value :: increment
    end function
    integer(c_int) function papi_sde_reset_counter(counter_handle) bind(c)
      import
      type(c_ptr), value :: counter_handle
    end function
    integer(c_int) function papi_sde_create_recorder(handle, event_name, typesize, &
        cmpr_c_func_ptr, recorder_handle) bind(c)
      import
      type(c_ptr), value :: handle, recorder_handle
      character(kind=c_char), intent(in) :: event_name(*)
      integer(c_size_t), value :: typesize
      type(c_funptr), value :: cmpr_c_func_ptr
    end function
    integer(c_int) function papi_sde_record(recorder_handle, typesize, value_to_rec) bind(c)
      import
      type(c_ptr), value :: recorder_handle, value_to_rec
      integer(c_size_t), value :: typesize
    end function
    integer(c_int) function papi_sde_reset_recorder(recorder_handle) bind(c)
      import
      type(c_ptr), value :: recorder_handle
    end function
    type(c_ptr) function papi_sde_init(lib_name) bind(c)
      import
      character(kind=c_char), intent(in) :: lib_name(*)
    end function
    type(c_ptr) function papi_sde_get_counter_handle(handle, event_name) bind(c)
      import
      type(c_ptr), value :: handle
      character(kind=c_char), intent(in) :: event_name(*)
    end function
  end interface

contains

  function c_text(text)
    character(len=*), intent(in) :: text
    character(kind=c_char, len=len_trim(text) + 1) :: c_text
    c_text = trim(text) // c_null_char
  end function

  ! A copy of the text for those members, to give to C_free.
  type(c_ptr) function F_str_to_C(text)
    character(len=*), intent(in) :: text
    F_str_to_C = c_strdup(c_text(text))
  end function

  subroutine give(status, error)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: error
    if (present(error)) error = status
  end subroutine

  subroutine papif_sde_shutdown(handle, error)
    type(c_ptr), value :: handle
    integer, intent(out), optional :: error
    call give(papi_sde_shutdown(handle), error)
  end subroutine

  subroutine papif_sde_register_counter(handle, event_name, cntr_mode, cntr_type, counter, &
      error)
    type(c_ptr), value :: handle, counter
    character(len=*), intent(in) :: event_name
    integer(c_int), value :: cntr_mode, cntr_type
    integer, intent(out), optional :: error
    call give(papi_sde_register_counter(handle, c_text(event_name), cntr_mode, cntr_type, &
        counter), error)
  end subroutine

  subroutine papif_sde_register_counter_cb(handle, event_name, cntr_mode, cntr_type, c_func_ptr, &
      param, error)
    type(c_ptr), value :: handle, param
    character(len=*), intent(in) :: event_name
    integer(c_int), value :: cntr_mode, cntr_type
    type(c_funptr), value :: c_func_ptr
    integer, intent(out), optional :: error
    call give(papi_sde_register_counter_cb(handle, c_text(event_name), cntr_mode, cntr_type, &
        c_func_ptr, param), error)
  end subroutine

  subroutine papif_sde_unregister_counter(handle, event_name, error)
    type(c_ptr), value :: handle
    character(len=*), intent(in) :: event_name
    integer, intent(out), optional :: error
    call give(papi_sde_unregister_counter(handle, c_text(event_name)), error)
  end subroutine

  subroutine papif_sde_describe_counter(handle, event_name, event_desc, error)
    type(c_ptr), value :: handle
    character(len=*), intent(in) :: event_name, event_desc
    integer, intent(out), optional :: error
    call give(papi_sde_describe_counter(handle, c_text(event_name), c_text(event_desc)), error)
  end subroutine

  subroutine papif_sde_add_counter_to_group(handle, event_name, group_name, group_flags, error)
    type(c_ptr), value :: handle
    character(len=*), intent(in) :: event_name, group_name
    integer(c_int), value :: group_flags
    integer, intent(out), optional :: error
    call give(papi_sde_add_counter_to_group(handle, c_text(event_name), c_text(group_name), &
        group_flags), error)
  end subroutine

  subroutine papif_sde_create_counter(handle, event_name, cntr_type, counter_handle, error)
    type(c_ptr), value :: handle, counter_handle
    character(len=*), intent(in) :: event_name
    integer(c_int), value :: cntr_type
    integer, intent(out), optional :: error
    call give(papi_sde_create_counter(handle, c_text(event_name), cntr_type, counter_handle), &
        error)
  end subroutine

  subroutine papif_sde_inc_counter(counter_handle, increment, error)
    type(c_ptr), value :: counter_handle
    integer(c_long_long), value :: increment
    integer, intent(out), optional :: error
    call give(papi_sde_inc_counter(counter_handle, increment), error)
  end subroutine

  subroutine papif_sde_reset_counter(counter_handle, error)
    type(c_ptr), value :: counter_handle
    integer, intent(out), optional :: error
    call give(papi_sde_reset_counter(counter_handle), error)
  end subroutine

  subroutine papif_sde_create_recorder(handle, event_name, typesize, cmpr_c_func_ptr, &
      recorder_handle, error)
    type(c_ptr), value :: handle, recorder_handle
    character(len=*), intent(in) :: event_name
    integer(c_size_t), value :: typesize
    type(c_funptr), value :: cmpr_c_func_ptr
    integer, intent(out), optional :: error
    call give(papi_sde_create_recorder(handle, c_text(event_name), typesize, cmpr_c_func_ptr, &
        recorder_handle), error)
  end subroutine

  subroutine papif_sde_record(recorder_handle, typesize, value_to_rec, error)
    type(c_ptr), value :: recorder_handle, value_to_rec
    integer(c_size_t), value :: typesize
    integer, intent(out), optional :: error
    call give(papi_sde_record(recorder_handle, typesize, value_to_rec), error)
  end subroutine

  subroutine papif_sde_reset_recorder(recorder_handle, error)
    type(c_ptr), value :: recorder_handle
    integer, intent(out), optional :: error
    call give(papi_sde_reset_recorder(recorder_handle), error)
  end subroutine

  subroutine papif_sde_init(lib_name, handle, error)
    character(len=*), intent(in) :: lib_name
    type(c_ptr), intent(out) :: handle
    integer, intent(out), optional :: error
    handle = papi_sde_init(c_text(lib_name))
    call give(merge(0, -1, c_associated(handle)), error)
  end subroutine

  subroutine papif_sde_get_counter_handle(handle, event_name, counter_handle, error)
    type(c_ptr), value :: handle
    character(len=*), intent(in) :: event_name
    type(c_ptr), intent(out) :: counter_handle
    integer, intent(out), optional :: error
    counter_handle = papi_sde_get_counter_handle(handle, c_text(event_name))
    call give(merge(0, -1, c_associated(counter_handle)), error)
  end subroutine
end module
