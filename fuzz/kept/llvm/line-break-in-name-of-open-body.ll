define void @"a
b"() {
  ret void
