/* libFuzzer's interface, which driver.c calls too. */
#ifndef RT_TESTS_FUZZ_TARGET_H
#define RT_TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
