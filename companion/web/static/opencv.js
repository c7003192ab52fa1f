// Makes the calls of stand_ins/opencv.py. Arrays are copied between Python's memory and OpenCV's.

export function openCV(pythonHeap) {
  let cv, encodeJpeg;
  const waiting = []; // the outputs of the last call, until Python has made room for them

  async function load() {
    const [library, jpeg] = await Promise.all([import("../lib/opencv.js"), import("../lib/jpeg.js")]);
    // It has a `then` of its own, so it must never be what a promise resolves to.
    await new Promise((ready, fail) => {
      library.cv.onAbort = fail;
      library.cv.then(() => ready());
    });
    [cv, encodeJpeg] = [library.cv, jpeg.encode];
  }

  function call(name, given) {
    const [made, outputs] = [[], []];
    const own = (object) => (made.push(object), object);

    function received(argument) {
      let value = argument;
      if (argument?.mat) {
        const [address, size, rows, columns, kind] = argument.mat;
        value = own(size ? new cv.Mat(rows, columns, kind) : new cv.Mat()); // as Python's bindings do
        if (size) value.data.set(pythonHeap().subarray(address, address + size));
      } else if (argument?.mats) {
        value = own(new cv.MatVector());
        for (const each of argument.mats) value.push_back(received(each));
      } else if (argument?.out || argument?.none) {
        value = own(new cv[argument.out ?? "Mat"]());
      }
      if (argument?.out) outputs.push(value);
      return value;
    }

    function described(value) {
      if (value instanceof cv.MatVector) {
        return Array.from({ length: value.size() }, (_, index) => described(own(value.get(index))));
      }
      if (!(value instanceof cv.Mat)) return value ?? null;
      waiting.push(value.mat_clone());
      return { rows: value.rows, columns: value.cols, kind: value.type() };
    }

    try {
      const returned = cv[name](...JSON.parse(given).map(received));
      if (returned instanceof cv.Mat) own(returned);
      return JSON.stringify([returned, ...outputs].map(described));
    } catch (failure) {
      if (typeof failure !== "number") throw failure;
      return JSON.stringify(cv.exceptionFromPtr(failure).msg);
    } finally {
      for (const each of made) each.delete();
    }
  }

  function take(address) {
    const output = waiting.shift();
    if (!output.empty()) pythonHeap().set(output.data, address);
    output.delete();
  }

  // OpenCV.js has no codecs, and a canvas encodes only by a promise.
  function jpeg(address, width, height, quality) {
    const [heap, data] = [pythonHeap(), new Uint8Array(4 * width * height)];
    for (let from = address, to = 0; to < data.length; from += 3, to += 4) {
      data[to] = heap[from + 2];
      data[to + 1] = heap[from + 1];
      data[to + 2] = heap[from];
    }
    return encodeJpeg({ data, width, height }, quality).data;
  }

  return { load, call, take, jpeg };
}
