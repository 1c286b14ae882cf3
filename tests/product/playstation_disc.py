"""Makes small PlayStation discs: an ISO 9660 volume, and the same in raw sectors."""

SECTOR = 2048
RAW_SECTOR = 2352
ROOT_SECTOR = 18


def record(name, sector, size, is_folder=False):
    both = [number.to_bytes(4, order) for number in (sector, size) for order in ("little", "big")]
    body = b"\0" + b"".join(both) + bytes(7) + bytes([2 * is_folder]) + bytes(6)
    body += bytes([len(name)]) + name + bytes(1 - len(name) % 2)
    return bytes([1 + len(body)]) + body


def padded(data):
    return data + bytes(-len(data) % SECTOR)


def add_folder(sectors, files):
    """A folder is a dictionary of names. It takes one sector, before its files."""
    own = len(sectors)
    sectors.append(None)
    records = [record(name, own, SECTOR, True) for name in (b"\0", b"\1")]
    for name, content in files.items():
        if isinstance(content, dict):
            records.append(record(name.encode(), len(sectors), SECTOR, True))
            add_folder(sectors, content)
        else:
            records.append(record(name.encode() + b";1", len(sectors), len(content)))
            sectors += [padded(content[at:][:SECTOR]) for at in range(0, len(content), SECTOR)]
    sectors[own] = padded(b"".join(records))


def iso_sectors(files):
    sectors = [bytes(SECTOR)] * ROOT_SECTOR
    sectors[16] = padded(b"\1CD001\1".ljust(156, b"\0") + record(b"\0", ROOT_SECTOR, SECTOR, True))
    sectors[17] = padded(b"\xffCD001\1")
    add_folder(sectors, files)
    return sectors


def disc_time(sectors):
    return f"{sectors // 4500:02}:{sectors // 75 % 60:02}:{sectors % 75:02}"


def raw_image(sectors):
    image = b""
    for number, data in enumerate(sectors):
        header = bytes.fromhex("00" + "FF" * 10 + "00" + disc_time(number + 150).replace(":", ""))
        image += (header + b"\2" + b"\0\0\x08\0" * 2 + data).ljust(RAW_SECTOR, b"\0")
    return image
