package main

import (
	"bytes"
	"fmt"
	"syscall/js"
)

// saveOf returns a save of s as a Uint8Array.
func saveOf(s *session) (js.Value, error) {
	var file bytes.Buffer
	if err := s.World.Save(&file); err != nil {
		return js.Null(), err
	}
	data := js.Global().Get("Uint8Array").New(file.Len())
	js.CopyBytesToJS(data, file.Bytes())
	return data, nil
}

func (*page) save(s *session) (string, error) {
	data, err := saveOf(s)
	if err != nil {
		return "", err
	}
	switch failure, ok := await(shell.Call("putSave", s.Name, data)); {
	case ok:
		return "saved " + s.Name + " in this browser", nil
	case failure.Get("name").String() == "QuotaExceededError":
		return "", fmt.Errorf("not saved: this browser has no room for %.1f MB; any older save is kept", float64(data.Length())/1e6)
	default:
		return "", fmt.Errorf("not saved: this browser does not let the page store %s; any older save is kept", s.Name)
	}
}

func (*page) load(s *session) (string, error) {
	data, ok := await(shell.Call("getSave", s.Name))
	if !ok {
		return "", fmt.Errorf("not loaded: this browser does not let the page read its save of %s", s.Name)
	}
	if !data.InstanceOf(js.Global().Get("Uint8Array")) {
		return "", fmt.Errorf("nothing to load: %s has not been saved in this browser", s.Name)
	}
	return loadFrom(data, s)
}

func loadFrom(data js.Value, s *session) (string, error) {
	file := make([]byte, data.Length())
	js.CopyBytesToGo(file, data)
	if err := s.World.Load(bytes.NewReader(file)); err != nil {
		return "", fmt.Errorf("not loaded: the save is damaged, or from a newer version (%w)", err)
	}
	return "loaded " + s.Name, nil
}

// rescue keeps the game through the loss of the WebGL context, at which Ebitengine
// would reload the page, and goes on with a game that was kept so.
func rescue(w *window) {
	on(document, "webglcontextlost", func(e js.Value) {
		e.Call("stopPropagation")
		data, _ := saveOf(w.session) // with none, the page says that the game is lost
		shell.Call("pictureLost", w.Name, data)
	})
	if w.match != nil {
		return
	}
	if data, ok := await(shell.Call("takeRescued", w.Name)); ok && data.Truthy() {
		w.loadBy(func(s *session) (string, error) { return loadFrom(data, s) })
	}
}

// await returns a promise's value, or else the reason that it failed and false.
func await(promise js.Value) (result js.Value, ok bool) {
	settled := make(chan struct{})
	handler := func(fulfilled bool) js.Func {
		return js.FuncOf(func(_ js.Value, args []js.Value) any {
			result, ok = args[0], fulfilled
			close(settled)
			return nil
		})
	}
	fulfil, reject := handler(true), handler(false)
	defer fulfil.Release()
	defer reject.Release()
	promise.Call("then", fulfil, reject)
	<-settled
	return result, ok
}
