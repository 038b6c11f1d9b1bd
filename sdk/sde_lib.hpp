// sde_lib.h for C++11, with each event's type taken from its variable or callback.
#ifndef PAPI_SDE_LIB_HPP
#define PAPI_SDE_LIB_HPP

#include <cstring>
#include <new>
#include <sde_lib.h>
#include <type_traits>

namespace papi_sde {

class PapiSde {
  public:
    class CreatedCounter {
      public:
        CreatedCounter(papi_handle_t library, const char *name, int mode) {
            papi_sde_create_counter(library, name, mode, &handle);
        }
        template <typename T> int increment(T const &amount) {
            return papi_sde_inc_counter(handle, static_cast<long long>(amount));
        }
        int reset() { return papi_sde_reset_counter(handle); }

      private:
        friend class PapiSde;
        void *handle = nullptr;
    };

    class Recorder {
      public:
        Recorder(papi_handle_t library, const char *name, size_t size,
                 int (*compare)(const void *, const void *)) {
            papi_sde_create_recorder(library, name, size, compare, &handle);
        }
        template <typename T> int record(T const &value) {
            return papi_sde_record(handle, sizeof value, &value);
        }
        int reset() { return papi_sde_reset_recorder(handle); }

      private:
        friend class PapiSde;
        void *handle = nullptr;
    };

    class CountingSet {
      public:
        CountingSet(papi_handle_t library, const char *name) {
            papi_sde_create_counting_set(library, name, &handle);
        }
        template <typename T> int insert(T const &element, uint32_t type_id) {
            return insert(sizeof element, element, type_id);
        }
        template <typename T> int insert(size_t hashable_size, T const &element, uint32_t type_id) {
            return papi_sde_counting_set_insert(handle, sizeof element, hashable_size, &element,
                                                type_id);
        }
        template <typename T> int remove(size_t hashable_size, T const &element, uint32_t type_id) {
            return papi_sde_counting_set_remove(handle, hashable_size, &element, type_id);
        }

      private:
        friend class PapiSde;
        void *handle = nullptr;
    };

    PapiSde(const char *name_of_library) : library(papi_sde_init(name_of_library)) {}

    template <typename T> int register_counter(const char *name, int mode, T &variable) {
        return papi_sde_register_counter(library, name, mode, type_of<T>(),
                                         const_cast<typename std::remove_cv<T>::type *>(&variable));
    }

    template <typename T, typename P>
    int register_counter_cb(const char *name, int mode, T (*function)(P *), P &parameter) {
        auto *call = new (std::nothrow)
            Call<T, P>{function, &parameter}; // lasts as long as libsde's own record
        int status = call ? papi_sde_register_counter_cb(library, name, mode, type_of<T>(),
                                                         Call<T, P>::make, call)
                          : SDE_ENOMEM;
        if (status != SDE_OK) delete call;
        return status;
    }

    int unregister_counter(const char *name) { return papi_sde_unregister_counter(library, name); }
    int describe_counter(const char *name, const char *description) {
        return papi_sde_describe_counter(library, name, description);
    }
    int add_counter_to_group(const char *name, const char *group, uint32_t flags) {
        return papi_sde_add_counter_to_group(library, name, group, flags);
    }

    // These return nullptr after a failure. The caller deletes the object, and the event lasts.
    CreatedCounter *create_counter(const char *name, int mode) {
        return if_sound(new (std::nothrow) CreatedCounter(library, name, mode));
    }
    Recorder *create_recorder(const char *name, size_t size,
                              int (*compare)(const void *, const void *)) {
        return if_sound(new (std::nothrow) Recorder(library, name, size, compare));
    }
    CountingSet *create_counting_set(const char *name) {
        return if_sound(new (std::nothrow) CountingSet(library, name));
    }

  private:
    // libsde refuses the -1 of any other type.
    template <typename T> static constexpr int type_of() {
        return std::is_floating_point<T>::value ? (sizeof(T) == sizeof(float)    ? PAPI_SDE_float
                                                   : sizeof(T) == sizeof(double) ? PAPI_SDE_double
                                                                                 : -1)
               : !std::is_integral<T>::value    ? -1
               : sizeof(T) == sizeof(long long) ? PAPI_SDE_long_long
               : sizeof(T) == sizeof(int)       ? PAPI_SDE_int
                                                : -1;
    }

    // A function that returns a double cannot be called as one that returns its bits.
    template <typename T, typename P> struct Call {
        T (*function)(P *);
        P *parameter;
        static long long make(void *self) {
            T value = static_cast<Call *>(self)->function(static_cast<Call *>(self)->parameter);
            long long bits = 0;
            std::memcpy(&bits, &value, sizeof value < sizeof bits ? sizeof value : sizeof bits);
            return bits;
        }
    };

    template <typename T> static T *if_sound(T *object) {
        if (object && object->handle) return object;
        delete object;
        return nullptr;
    }

    papi_handle_t library;
};

template <typename T>
PapiSde::CreatedCounter &operator+=(PapiSde::CreatedCounter &counter, const T amount) {
    counter.increment(amount);
    return counter;
}
inline PapiSde::CreatedCounter &operator++(PapiSde::CreatedCounter &counter) {
    return counter += 1;
}
inline PapiSde::CreatedCounter &operator--(PapiSde::CreatedCounter &counter) {
    return counter += -1;
}

} // namespace papi_sde

#endif
