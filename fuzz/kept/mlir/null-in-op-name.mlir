"other.a\00b"() : () -> ()
