// The search page's results, from the index that Pagefind built.
import * as pagefind from "../pagefind/pagefind.js";

const query = (new URLSearchParams(location.search).get("q") ?? "").trim();
const results = document.getElementById("search-results");
const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

if (query) {
  document.querySelector(".bd-search-container input").value = query;
  await pagefind.options({ baseUrl: new URL("..", import.meta.url).pathname });
  // Pages with the words side by side come before those that merely have each of them.
  const searches = await Promise.all([`"${query.replaceAll('"', "")}"`, query].map((words) => pagefind.search(words)));
  const [together, anywhere] = searches.map((search) => search.results);
  const isTogether = (result) => together.some((other) => other.id === result.id);
  const found = [...anywhere.filter(isTogether), ...anywhere.filter((result) => !isTogether(result))];
  add(results, "p", { textContent: `${found.length || "No"} ${found.length === 1 ? "page" : "pages"} found.` });
  const list = add(results, "ul", { className: "search" });
  for (const page of await Promise.all(found.map((result) => result.data()))) {
    const weight = (part) => part.weighted_locations.reduce((sum, place) => sum + place.weight, 0);
    const [best] = [...page.sub_results].sort((a, b) => weight(b) - weight(a));
    const item = add(list, "li");
    const textContent = [...new Set([page.meta.title, best.title])].join(" › ");
    add(item, "a", { href: best.url.replace("#heading-", "#"), textContent });
    // Pagefind escapes the text, and adds only <mark>.
    add(item, "p", { className: "context", innerHTML: best.excerpt });
  }
}
