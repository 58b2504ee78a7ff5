// What the runtime's versions 6 and 7 add to the double: the properties in their own layout.
#include <stddef.h>

int double_properties(void* properties, int device, size_t bytes, size_t arch_offset);

int hipGetDevicePropertiesR0600(void* properties, int device) {
  return double_properties(properties, device, 1472, 1160);
}
