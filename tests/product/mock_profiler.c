/* Stands for Nsight: NVTX loads it and hands it the calls, which it prints. */
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static void mark(const char* text) { printf("mark %s\n", text); }
static int push(const char* text) { return printf("push %s\n", text); }
static int pop(void) { return printf("pop\n"); }
static nvtxRangeId_t start(const char* text) { return printf("start %s\n", text), 77; }
static void end(nvtxRangeId_t id) { printf("end %d\n", (int)id); }

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t table_of) {
  const NvtxExportTableCallbacks* callbacks = table_of(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable table;
  unsigned size;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size)) return 0;
  *table[NVTX_CBID_CORE_MarkA] = (NvtxFunctionPointer)mark;
  *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
  *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
  *table[NVTX_CBID_CORE_RangeStartA] = (NvtxFunctionPointer)start;
  *table[NVTX_CBID_CORE_RangeEnd] = (NvtxFunctionPointer)end;
  return 1;
}
