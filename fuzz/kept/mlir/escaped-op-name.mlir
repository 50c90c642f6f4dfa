"arith.cons\74ant"() <{value = 1 : i32}> : () -> i32
"other.a\22\FF\\b"() : () -> ()
