#include <utf8proc.h>

#if UTF8PROC_VERSION_MAJOR == 2 && UTF8PROC_VERSION_MINOR < 7
#error "utf8proc 2.7 or later is needed, for the case pairs of Unicode 14"
#endif
