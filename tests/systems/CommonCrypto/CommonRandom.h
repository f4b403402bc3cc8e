// Stands in for the header of Apple's SDK, as far as mimalloc uses it.
int CCRandomGenerateBytes(void *bytes, unsigned long count);
