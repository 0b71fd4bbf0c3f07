// What stands on the stage: a folder's parts in rows, or a file between its importers and its imports.

const COLUMN = 172; // pixels that a card needs, with its gap
const CARD_HEIGHT = 46;
const MOST_CARDS = 42;
const MOST_BESIDE = 20;

function showFolder(folder) {
  const parts = partsOf(folder), links = linksAmong(parts);
  const weight = new Map(parts.map((part) => [part, 0]));
  const imports = links.filter((link) => link.kind === "import");
  for (const { from, to, count } of imports.length ? imports : links) {
    weight.set(from, weight.get(from) + count);
    weight.set(to, weight.get(to) + count);
  }
  const linked = parts.filter((part) => weight.get(part)).sort((a, b) => weight.get(b) - weight.get(a));
  const among = (nodes) => (link) => nodes.includes(link.from) && nodes.includes(link.to);
  let placed = linked.slice(0, MOST_CARDS);
  if (imports.length) placed = placed.filter((part) => imports.filter(among(placed)).some((link) => link.from === part || link.to === part));
  const cards = new Map(placed.map((part) => [part, card(part, folder)]));
  const { board, spine } = boardOf(cards, imports.filter(among(placed)));
  const habits = links.filter((link) => link.kind === "together").filter(among(placed));
  const resting = imports.length <= 14 ? imports.filter(among(placed)) : spine;
  const rest = parts.filter((part) => !cards.has(part)).sort((a, b) => Boolean(b.isFolder) - Boolean(a.isFolder));
  const shelf = (title, nodes) => nodes.length && element("section.shelf", element("h2", title), shortList(nodes, (node) => {
    cards.set(node, chip(node, folder));
    return cards.get(node);
  }, 240));
  const content = [
    placed.length && board,
    shelf("Less linked", rest.filter((part) => weight.get(part))),
    shelf(placed.length ? "Also here" : "Nothing here imports anything else here", rest.filter((part) => !weight.get(part))),
    !parts.length && element("p.empty", "No files to show"),
  ];
  const drawable = links.filter((link) => cards.has(link.from) && cards.has(link.to));
  present(content, cards, drawable, [...habits.slice(0, imports.length ? 4 : 20), ...resting], false);
  const isCut = drawable.length > scene.resting.length;
  byId("hint").textContent = isCut ? "Only the main links are drawn. Point at a card for all of its own." : "";
}

function boardOf(cards, imports) {
  const room = byId("scroller").clientWidth - 48;
  const width = Math.max(2, Math.min(9, Math.floor(room / COLUMN), cards.size));
  const { rows, column, spine } = arrange([...cards.keys()], imports, width);
  const step = Math.min(room / width, 230);
  const rise = Math.max(78, Math.min(124, (byId("scroller").clientHeight - 130) / rows.length));
  const board = element("div.board", rows.flat().map((node) => cards.get(node)));
  const middle = (Math.min(...column.values()) + Math.max(...column.values()) + 1) / 2;
  rows.forEach((row, at) => row.forEach((node) => Object.assign(cards.get(node).style, {
    left: `${room / 2 + (column.get(node) - middle) * step + 7}px`, top: `${at * rise}px`, width: `${step - 14}px`,
  })));
  board.style.height = `${(rows.length - 1) * rise + CARD_HEIGHT}px`;
  return { board, spine };
}

function below(folder, node) {
  return node.path.slice(folder.path ? folder.path.length + 1 : 0);
}

function card(node, folder) {
  const size = node.isFolder ? counted(filesOf(node).length, "file") : counted(node.lines, "line");
  const way = parentPath(below(folder, node));
  // Java's src/main/java/org/x/y and src/test/java/org/x/y differ only near their start.
  const short = way.split("/").length > 2 ? `${way.split("/").slice(0, 2).join("/")}/…` : way;
  const kind = `card.${node.isFolder ? "folder" : "file"}.${roleOf(node)}`;
  return linkTo(node, kind, nameLabel(node), element("span.facts", short && folderLabel(short), element("span", size)));
}

// Long names in one folder tend to share their start or their end, so they lose their middle.
function nameLabel({ name }) {
  const cut = name.length > 16 ? name.length - 9 : name.length;
  return element("span.name", element("span.head", name.slice(0, cut)), element("span.tail", name.slice(cut)));
}

function chip(node, folder) {
  const size = node.isFolder && element("span.remark", filesOf(node).length.toLocaleString("en"));
  const label = element("span.name", below(folder, node), node.isFolder && "/");
  return linkTo(node, `chip.${node.isFolder ? "folder" : "file"}.${roleOf(node)}`, label, size);
}

function byImportance(links) {
  const rank = ({ file }) => (file.role === "test" ? 2 : file.role === "source" ? 0 : 1);
  const visible = links.filter(({ file }) => isShown(file));
  return visible.sort((a, b) => rank(a) - rank(b) || b.file.importers.length - a.file.importers.length);
}

function showFile(file) {
  const facts = element("span.facts", `${file.language} · ${counted(file.lines, "line")}`);
  const centre = element(`div.card.centre.${file.role}`, element("span.name", file.name), facts);
  const cards = new Map([[file, centre]]), links = [];
  // A file can stand in several columns, so the stage knows each place by its link.
  const place = (link, kind, remark, isSource) => {
    const label = [nameLabel(link.file), remark && element("span.remark", remark)];
    cards.set(link, linkTo(link.file, `chip.file.${link.file.role}`, label));
    links.push({ kind, from: isSource ? link : file, to: isSource ? file : link, count: 1 });
    return cards.get(link);
  };
  const side = (title, all, isSource) => {
    const some = all.slice(0, MOST_BESIDE), groups = new Map();
    for (const link of some) groups.set(parentPath(link.file.path), []);
    for (const link of some) {
      groups.get(parentPath(link.file.path)).push(place(link, "import", link.via !== "import" && link.via, isSource));
    }
    return element("section.side", element("h2", title, element("span.remark", String(all.length))),
      [...groups].map(([path, chips]) => [folderLabel(path || data.name), chips].flat()),
      all.length > some.length && element("p.remark", `and ${all.length - some.length} more, in the panel`));
  };
  const habits = file.partners.filter((each) => each.together >= data.habit && isShown(each.file) && shown.together);
  const middle = element("section.middle", centre, habits.length && element("div.habits", element("h2", "Edited together"),
    habits.slice(0, 6).map((each) => place(each, "together", `${each.together}×`))));
  const [importers, imports] = [file.importers, file.imports].map((each) => (shown.import ? byImportance(each) : []));
  const content = element("div.around", side("Importers", importers, true), middle, side("Imports", imports, false));
  present([content], cards, links, links, true);
  byId("hint").textContent = "";
}
