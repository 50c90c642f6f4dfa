@a = global target("foo") poison ; error: ir/global
