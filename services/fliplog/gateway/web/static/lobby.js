// The lobby's form. A typed name counts before a ticked bot, so ticking a bot clears the name.

import { main } from "./view.js";

main.addEventListener("change", ({ target }) => {
  if (target.matches("#setup [name=opponent]") && target.value) target.form.elements.agent.value = "";
});
