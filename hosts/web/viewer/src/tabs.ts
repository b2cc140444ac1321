import { byId } from "./dom.js";

export const TABS = ["clips", "controller", "steer"] as const;
export type Tab = (typeof TABS)[number];

/** Shows the parts of the page that belong to a tab. */
export function showTab(shown: Tab): void {
  for (const tab of TABS) {
    byId(`tab-${tab}`).ariaSelected = String(tab === shown);
    byId(`tab-${tab}`).tabIndex = tab === shown ? 0 : -1;
  }
  for (const part of document.querySelectorAll<HTMLElement>("body [data-mode]"))
    part.hidden = part.dataset.mode !== shown;
  document.body.dataset.mode = shown;
}

export function listenToTabs(choose: (tab: Tab) => void): void {
  TABS.forEach((tab, index) => {
    const button = byId(`tab-${tab}`);
    button.onclick = (event) => {
      choose(tab);
      // After a click, the arrow keys are to steer.
      if (event.detail > 0) byId("view").focus({ focusVisible: false } as FocusOptions);
    };
    button.onkeydown = (event) => {
      const step = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[event.code];
      if (step === undefined) return;
      const next = TABS[(index + step) % TABS.length];
      choose(next);
      byId(`tab-${next}`).focus();
    };
  });
}
