/* glibc 2.26 folded this header into locale.h. conda-forge's Postgres is built on an older one, and includes it. */
#include <locale.h>
