define void @f() {
  %a = getelementptr i8, <2 x i8> %a, i32 1
  ret void
}
