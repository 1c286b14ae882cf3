; The start of each of the test programs, whose code follows it.
        fcc "g GCE 2027"
        fcb $80
        fdb $FD0D
        fcb $F8,$50,$20,$D0
        fcc "TEST"
        fcb $80,0
main:
