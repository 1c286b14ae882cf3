"""Game Boy programs with zone markers."""


def marker(label, name):
    return (
        f'{label}: ret\n .ds 7\n .ascii "RtZone:"\n .db'
        f' {", ".join(map(str, name.encode() + bytes(1)))}\n'
    )


def game(body, markers):
    return f"""
        main::  enable 1
        1$:     halt
                call play
                jr 1$
        play::  {body}
    """ + "".join(
        marker(f"zone{index}", name) for index, name in enumerate(markers)
    )


TWO_ZONES = game(
    """
        work 5
        call zone0
        work 20
        call zone1
        call think
        call zone2
        work 7
        ret
    think:: work 10
        call zone3
        call every_hundredth
        ret nz
        ld b, #0
    2$: ld c, #16
    3$: dec c
        jr nz, 3$
        dec b
        jr nz, 2$
        ret
    """,
    ["draw", "actors", "", "plan"],
)
