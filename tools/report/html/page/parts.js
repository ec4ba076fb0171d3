// Reads the page's data. It is cut into parts, each JSON, deflated, in base64 (see page_writer.h), and
// a part is unpacked only when a view needs it, so a large profile opens as quickly as it can.

const unpacked = new Map();

async function unpack(id) {
  const binary = atob(document.getElementById(`part-${id}`).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

export function loadPart(id) {
  if (!unpacked.has(id)) unpacked.set(id, unpack(id));
  return unpacked.get(id);
}
