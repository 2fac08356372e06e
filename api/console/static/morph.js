// Makes an element like a fresh one by changing only what differs. What stays keeps its scroll
// position, its focus, the selection in it and what was typed into it.

export function morph(element, fresh) {
  // Whether a <details> is open is the reader's choice, and a form is locked while it is sent.
  const isServers = (name) => !["open", "readonly", "disabled"].includes(name);
  for (const { name } of [...element.attributes]) {
    if (isServers(name) && !fresh.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (isServers(name) && element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  morphChildren(element, fresh);
}

export function morphChildren(parent, freshParent) {
  const pairs = pair([...parent.childNodes], [...freshParent.childNodes]);
  const matched = new Set(pairs.map(([node]) => node));
  for (const node of [...parent.childNodes]) {
    if (!matched.has(node) && !node.matches?.("[data-stays-while-open][open]")) node.remove();
  }
  let next = parent.firstChild;
  for (const [node, fresh] of pairs) {
    while (next && !matched.has(next)) next = next.nextSibling;
    if (node && node === next) next = next.nextSibling;
    else parent.insertBefore(node ?? fresh, next);
    if (node) update(node, fresh);
  }
}

// Each fresh node with the present one that has its id, or else with the next one of its kind.
function pair(nodes, freshNodes) {
  const kindOf = (node) => `${node.nodeName} ${node.id || node.classList?.[0] || ""}`;
  const waiting = new Map();
  for (const node of nodes.reverse()) {
    if (!waiting.has(kindOf(node))) waiting.set(kindOf(node), []);
    waiting.get(kindOf(node)).push(node);
  }
  // Text is matched only where it follows the same element, so that it never makes an element move.
  let before = null;
  return freshNodes.map((fresh, place) => {
    const beside = place ? before?.nextSibling : nodes.at(-1);
    const node = fresh instanceof Text ? beside instanceof Text && beside : waiting.get(kindOf(fresh))?.pop();
    before = node || null;
    return [before, fresh];
  });
}

function update(node, fresh) {
  if (node instanceof Text) {
    if (!fresh.data.startsWith(node.data)) node.data = fresh.data;
    else if (fresh.length > node.length) node.appendData(fresh.data.slice(node.length));
  } else if (!node.hasAttribute("data-keep") && !node.isEqualNode(fresh)) {
    morph(node, fresh);
  }
}
