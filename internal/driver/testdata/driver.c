// A driver that reports CUDA version VERSION and whose cuInit returns STATUS.
int cuDriverGetVersion(int* version) {
  *version = VERSION;
  return 0;
}

int cuInit(unsigned flags) { return STATUS; }
