package savefile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
)

func fixture(t *testing.T) []byte {
	t.Helper()
	file, err := os.ReadFile("../../testdata/game.v1")
	ok(t, err)
	return file
}

func read(file []byte) error {
	_, err := savefile.Read(bytes.NewReader(file))
	return err
}

func TestWhatIsReadFromAStreamIsWrittenBackTheSame(t *testing.T) {
	file := fixture(t)
	stream := bytes.NewReader(bytes.Repeat(file, 2))
	for range 2 {
		saved, err := savefile.Read(stream)
		ok(t, err)
		r, err := saved.Encode()
		ok(t, err)
		again, err := savefile.Read(r)
		ok(t, err)
		if !reflect.DeepEqual(again, saved) || len(saved.Tables) == 0 {
			t.Fatal("the contents changed")
		}
	}
}

func TestEachFaultOfAFileHasItsKind(t *testing.T) {
	file := fixture(t)
	body := file[24:]
	for i := range file {
		fails(t, read(file[:i]), fault.ErrCorruptSave, "cut short")
	}
	fails(t, read(bytes.Repeat([]byte("other"), 9)), fault.ErrCorruptSave, "not a Respawn save")
	fails(t, read(savefile.Seal(0, body)), fault.ErrCorruptSave, "not a Respawn save")
	fails(t, read(savefile.Seal(99, body)), fault.ErrNewerSave, "version 99")
	fails(t, read(slices.Concat(file[:30], []byte{^file[30]}, file[31:])), fault.ErrCorruptSave, "checksum")
	fails(t, read(binary.LittleEndian.AppendUint64(file[:16:16], savefile.MaxSize)), fault.ErrLimit, "limit")
	fails(t, read(savefile.Seal(1, body[:9])), fault.ErrCorruptSave)
	fails(t, read(savefile.Seal(1, body[:len(body)-1])), fault.ErrCorruptSave, "a list claims")
	fails(t, read(savefile.Seal(1, append(body, 0))), fault.ErrCorruptSave, "not accounted for")
}

func TestAFailingReaderIsNotACorruptSave(t *testing.T) {
	for _, n := range []int{0, 30} {
		_, err := savefile.Read(io.MultiReader(bytes.NewReader(fixture(t)[:n]), iotest.ErrReader(io.ErrClosedPipe)))
		if !errors.Is(err, io.ErrClosedPipe) || errors.Is(err, fault.ErrCorruptSave) {
			t.Errorf("after %d bytes, got %v", n, err)
		}
	}
}

func TestAWorldPastTheSizeLimitIsRefused(t *testing.T) {
	table := savefile.Table{Rows: savefile.Blob{Bytes: make([]byte, savefile.MaxSize/1024)}}
	_, err := (&savefile.World{Tables: slices.Repeat([]savefile.Table{table}, 1024)}).Encode()
	fails(t, err, fault.ErrLimit, "past the limit")
}

func TestWordsAreLittleEndian(t *testing.T) {
	words := savefile.Words(savefile.AppendWords(nil, 1, 0x0203))
	if string(words) != "\x01\x00\x00\x00\x03\x02\x00\x00" || words.Len() != 2 || words.At(1) != 0x0203 {
		t.Errorf("got %x", words)
	}
}
