export const isCheckable = (field) => field.matches("[type=checkbox], [type=radio]");

/** Return the value of `field` that the server rendered. */
export const getSavedValue = (field) =>
  field.options ? (field.querySelector("[selected]") ?? field.options[0])?.value : field.defaultValue;

/** Return whether `field` differs from what the server rendered. */
export const isUnsaved = (field) =>
  isCheckable(field) ? field.checked !== field.defaultChecked : field.value !== getSavedValue(field);
