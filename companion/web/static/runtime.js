// Runs the networks for stand_ins/runtime.py.
//
// onnxruntime-web's own `run` returns a promise, for which Python could wait only with JSPI. The
// plain WebAssembly build does its work at once, so this calls what that `run` calls.

const [ERRORS_ONLY, EVERY_OPTIMISATION, BYTES, ON_THE_PROCESSOR] = [3, 99, 2, 1];

export async function loadRuntime(pythonHeap) {
  const { default: start } = await import("../lib/ort-wasm-simd-threaded.mjs");
  const ort = await start({ numThreads: 1 }); // more need headers that a static host doesn't send
  const words = (address, count) => [...ort.HEAPU32.subarray(address / 4, address / 4 + count)];

  function check(succeeded) {
    if (succeeded) return succeeded;
    const answer = onStack([0, 0]);
    ort._OrtGetLastError(answer, answer + 4);
    throw new Error(ort.UTF8ToString(words(answer, 2)[1]));
  }

  function onStack(numbers) {
    const address = ort.stackAlloc(4 * numbers.length);
    ort.HEAPU32.set(numbers, address / 4);
    return address;
  }

  // `work` gets the address of a copy of the bytes, which lasts as long as it does.
  function withBytes(bytes, work) {
    const [stack, address] = [ort.stackSave(), ort._malloc(bytes.length)];
    try {
      ort.HEAPU8.set(bytes, address);
      return work(address);
    } finally {
      ort._free(address);
      ort.stackRestore(stack);
    }
  }

  const open = (model) =>
    withBytes(model, (address) => {
      const [noText, answer] = [onStack([0]), onStack([0, 0])];
      const options = ort._OrtCreateSessionOptions(
        EVERY_OPTIMISATION, true, false, 0, false, 0, noText, ERRORS_ONLY, 0, 0,
      );
      const handle = check(ort._OrtCreateSession(address, model.length, options));
      ort._OrtReleaseSessionOptions(options);
      check(!ort._OrtGetInputOutputCount(handle, answer, answer + 4));
      const [inputs, outputs] = words(answer, 2);
      const [input, ...outputNames] = Array.from({ length: inputs + outputs }, (_, index) => {
        check(!ort._OrtGetInputOutputMetadata(handle, index, answer, answer + 4));
        return words(answer, 1)[0];
      });
      return { handle, input, outputNames };
    });

  function taken(tensor) {
    const answer = onStack([0, 0, 0, 0]);
    check(!ort._OrtGetTensorData(tensor, answer, answer + 4, answer + 8, answer + 12));
    const [, data, sides, rank] = words(answer, 4);
    const shape = words(sides, rank);
    const values = ort.HEAPU8.slice(data, data + shape.reduce((size, side) => size * side, 4));
    ort._OrtFree(sides);
    ort._OrtReleaseTensor(tensor);
    return { shape, values };
  }

  function run({ handle, input, outputNames }, source, ...shape) {
    const size = shape.reduce((count, side) => count * side);
    return withBytes(pythonHeap().subarray(source, source + size), (address) => {
      const tensor = check(
        ort._OrtCreateTensor(BYTES, address, size, onStack(shape), shape.length, ON_THE_PROCESSOR),
      );
      const [count, outputs] = [outputNames.length, onStack(outputNames.map(() => 0))];
      const failure = ort._OrtRun(
        handle, onStack([input]), onStack([tensor]), 1, onStack(outputNames), count, outputs, 0,
      );
      ort._OrtReleaseTensor(tensor);
      check(!failure);
      return words(outputs, count).map(taken);
    });
  }

  check(!ort._OrtInit(1, ERRORS_ONLY));
  return { open, run };
}
