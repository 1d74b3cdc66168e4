export { type Field, type FieldOwner, isEmpty } from "./field";
export { FieldInput } from "./FieldInput";
export { FieldValue } from "./FieldValue";
export { RecordLink } from "./RecordLink";
export { typeOf } from "./registry";
export { fieldsOfSchema } from "./schema";
export { useValuesForm, type ValuesFormState } from "./useValuesForm";
export { ValuesForm, ValuesView } from "./ValuesForm";
