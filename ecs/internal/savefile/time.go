package savefile

import (
	"encoding/binary"
	"reflect"
	"time"
)

// appendTime writes the instant and the zone's offset. It uses RFC 3339 text
// where that holds both exactly, and otherwise a list of three numbers.
func appendTime(out []byte, t time.Time) []byte {
	const day, year0, year10000 = 24 * 60 * 60, -62167219200, 253402300800
	_, offset := t.Zone()
	switch clock := t.Unix() + int64(offset); {
	case isNullTime(t):
		return append(out, itemNull)
	case offset%60 == 0 && -day < offset && offset < day && year0 <= clock && clock < year10000:
		var text [len(time.RFC3339Nano)]byte
		return appendString(out, majorText, t.AppendFormat(text[:0], time.RFC3339Nano))
	}
	out = appendHead(out, majorList, 3)
	return appendInt(appendInt(appendInt(out, t.Unix()), int64(t.Nanosecond())), int64(offset))
}

func isNullTime(t time.Time) bool {
	_, offset := t.Zone()
	return t.IsZero() && offset == 0
}

// timeNumbers is the list that appendTime writes.
type timeNumbers struct {
	_                    struct{} `cbor:",toarray"`
	Seconds, Nanoseconds int64
	Offset               int
}

// time chooses the zone as time.Parse does for the text.
func (n timeNumbers) time() time.Time {
	t := time.Unix(n.Seconds, n.Nanoseconds)
	switch _, local := t.Zone(); n.Offset {
	case 0:
		return t.UTC()
	case local:
		return t
	}
	return t.In(time.FixedZone("", n.Offset))
}

// mendEmbeddedTime corrects v, which UnmarshalBinary has just read from data, if
// v is a struct that only embeds a time. The time package writes the seconds of
// a zone's offset as a signed byte, but reads them as an unsigned one.
func mendEmbeddedTime(v reflect.Value, data []byte) {
	if len(data) != 16 || data[0] != 2 || int8(data[15]) >= 0 {
		return
	}
	for v.Kind() == reflect.Struct && v.NumField() == 1 && v.Type().Field(0).Anonymous {
		v = v.Field(0)
	}
	if v.Type() != reflect.TypeFor[time.Time]() || !v.CanSet() {
		return
	}
	t, minutes := v.Addr().Interface().(*time.Time), int(int16(binary.BigEndian.Uint16(data[13:])))
	misread := 60*minutes + int(data[15])
	if _, offset := t.Zone(); offset == misread || misread == -60 && offset == 0 { // -60 stands for UTC
		*t = timeNumbers{Seconds: t.Unix(), Nanoseconds: int64(t.Nanosecond()), Offset: misread - 256}.time()
	}
}
