Key: note
Fields:
  - {Key: text, Type: String, Required: true}
