// Checks that end the program at the first that fails.

#include <math.h>
#include <sinew.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(holds) \
    ((holds) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n%s\n", __FILE__, __LINE__, #holds, sinew_last_error()), exit(1)))
#define OK(call) EXPECT((call) == SINEW_OK)
#define FAILS(call, status) EXPECT((call) == SINEW_ERROR_##status)
#define NEAR(found, wanted) EXPECT(fabs((found) - (wanted)) < 2e-3)
#define AT(matrix, x, y, z) (NEAR((matrix).rows[0][3], x), NEAR((matrix).rows[1][3], y), NEAR((matrix).rows[2][3], z))
#define IS(text, wanted) EXPECT((text).length == strlen(wanted) && !memcmp((text).data, wanted, strlen(wanted)))
