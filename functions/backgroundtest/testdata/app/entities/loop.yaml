Key: loop
Fields:
  - {Key: turns, Type: Integer, Required: true}
