Key: note
Fields:
  - {Key: text, Type: Text, Required: true}
  - {Key: rank, Type: Integer, Minimum: 0}
