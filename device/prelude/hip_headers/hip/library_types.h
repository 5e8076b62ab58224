#include "../hipsparselt/without_hip.h"
