// Typesets the TeX that the server leaves in .math elements, now and whenever more arrive.
// Load it deferred, after vendor/katex/katex.min.js and vendor/katex/mhchem.min.js.
(() => {
  "use strict";

  const MAX_LENGTH = 10000;
  const OPTIONS = { trust: false, strict: "ignore", maxSize: 20, maxExpand: 1000 };
  // maxExpand counts expansions, not their size: a few macros that double their argument would
  // freeze the tab.
  const DEFINITION = /\\(?:[gex]?def|let|futurelet|(?:new|renew|provide)command)(?![a-zA-Z])/;

  // Common in pasted LaTeX, but unknown to KaTeX.
  function translate(tex) {
    return tex
      .replace(/\\label\{[^{}]*\}/g, "")
      .replace(/\\mbox\b/g, "\\text")
      .replace(/\\(begin|end)\{multline\*?\}/g, "\\$1{gathered}")
      .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
      .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}");
  }

  // KaTeX sizes a few things, such as the arrow of \vec, with a style attribute. The content
  // security policy blocks that, but allows the same style through the style object.
  function withoutStyleAttributes(draw) {
    const { setAttribute } = Element.prototype;
    Element.prototype.setAttribute = function (name, value) {
      if (name === "style") this.style.cssText = value;
      else setAttribute.call(this, name, value);
    };
    try {
      draw();
    } finally {
      Element.prototype.setAttribute = setAttribute;
    }
  }

  function typeset(element) {
    // The mark is in the markup, so a page restored from htmx's history is not typeset twice.
    if ("tex" in element.dataset) return;
    const tex = (element.dataset.tex = element.textContent);
    try {
      if (tex.length > MAX_LENGTH) throw new Error("This formula is too long to typeset.");
      if (DEFINITION.test(tex)) throw new Error("Formulas cannot define macros.");
      const displayMode = element.classList.contains("display");
      withoutStyleAttributes(() => {
        katex.render(translate(tex), element, { ...OPTIONS, displayMode });
      });
    } catch (error) {
      element.textContent = tex;
      element.title = error.message;
      element.classList.add("math-error");
    }
  }

  function typesetWithin(root) {
    if (root.matches(".math")) typeset(root);
    root.querySelectorAll(".math").forEach(typeset);
  }

  typesetWithin(document.documentElement);
  new MutationObserver((changes) => {
    for (const { addedNodes } of changes) {
      for (const node of addedNodes) if (node instanceof Element) typesetWithin(node);
    }
  }).observe(document.documentElement, { childList: true, subtree: true });
})();
