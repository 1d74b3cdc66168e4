- Id: writer
  Name: Writer
