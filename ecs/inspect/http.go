package inspect

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxBody = 64 << 10

//go:embed page
var page embed.FS

type route struct {
	method string
	answer func(*Inspector, *http.Request) (any, error)
}

var routes = map[string]route{
	"status":     {http.MethodGet, (*Inspector).getStatus},
	"pause":      {http.MethodPost, (*Inspector).pause},
	"resume":     {http.MethodPost, (*Inspector).resume},
	"step":       {http.MethodPost, (*Inspector).step},
	"systems":    {http.MethodGet, (*Inspector).getSystems},
	"profile":    {http.MethodGet, (*Inspector).getProfile},
	"pools":      {http.MethodGet, (*Inspector).getPools},
	"budget":     {http.MethodPost, (*Inspector).setBudget},
	"sizes":      {http.MethodGet, (*Inspector).getSizes},
	"archetypes": {http.MethodGet, (*Inspector).getArchetypes},
	"entities":   {http.MethodGet, (*Inspector).getEntities},
	"entity":     {http.MethodGet, (*Inspector).getEntity},
	"enable":     {http.MethodPost, action("enabling", setEnabled(true))},
	"disable":    {http.MethodPost, action("disabling", setEnabled(false))},
	"clone":      {http.MethodPost, action("cloning", clone)},
	"despawn":    {http.MethodPost, action("despawning", despawn)},
	"resources":  {http.MethodGet, (*Inspector).getResources},
	"resource":   {http.MethodGet, (*Inspector).getResource},
	"edit":       {http.MethodPost, (*Inspector).edit},
}

func (in *Inspector) newMux() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { failed(w, servePage(w, r)) })
	for name, to := range routes {
		mux.HandleFunc("/api/"+name, func(w http.ResponseWriter, r *http.Request) { failed(w, in.serveAPI(w, r, name, to)) })
	}
	return mux
}

// ServeHTTP serves the page and the API. It goes by the end of the path, so it works
// under any prefix, with or without [http.StripPrefix].
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range safetyHeaders {
		w.Header().Set(name, value)
	}
	if !failed(w, in.admit(w, r)) {
		h, _ := in.mux.Handler(&http.Request{URL: &url.URL{Path: ending(r)}})
		h.ServeHTTP(w, r)
	}
}

// ending is the last two parts of a request's path, such as "/api/pools".
func ending(r *http.Request) string {
	folder, name := path.Split(strings.TrimSuffix(r.URL.Path, "/"))
	return path.Join("/", path.Base(folder), name)
}

func (in *Inspector) serveAPI(w http.ResponseWriter, r *http.Request, name string, to route) error {
	if err := checkOrigin(r); err != nil {
		return err
	}
	if r.Method != to.method { // the mux's own refusal would not be JSON
		w.Header().Set("Allow", to.method)
		return refuse(http.StatusMethodNotAllowed, "api/%s takes %s", name, to.method)
	}
	limited := *r
	limited.Body = http.MaxBytesReader(w, cmp.Or[io.ReadCloser](r.Body, http.NoBody), maxBody)
	restart := stopWriteTimeout(w, r)
	answer, err := to.answer(in, &limited)
	restart()
	if err != nil {
		return err
	}
	if file, is := answer.(download); is {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", "attachment; filename="+file.name)
		_, _ = w.Write(file.data) // the browser may have gone
	} else {
		writeJSON(w, http.StatusOK, answer)
	}
	return nil
}

// stopWriteTimeout keeps the wait for the game, or for a profile, from counting against
// the server's WriteTimeout. A writer with no deadlines is left as it is.
func stopWriteTimeout(w http.ResponseWriter, r *http.Request) (restart func()) {
	server, _ := r.Context().Value(http.ServerContextKey).(*http.Server)
	control := http.NewResponseController(w)
	if server == nil || server.WriteTimeout <= 0 || control.SetWriteDeadline(time.Time{}) != nil {
		return func() {}
	}
	return func() { _ = control.SetWriteDeadline(time.Now().Add(server.WriteTimeout)) }
}

func servePage(w http.ResponseWriter, r *http.Request) error {
	_, name := path.Split(r.URL.Path)
	if name == "" { // a link on another site may lead to the page, but to nothing else
		name = "index.html"
	} else if err := checkOrigin(r); err != nil {
		return err
	}
	if _, err := page.Open("page/" + name); err != nil && path.Dir(ending(r)) == "/api" {
		return missing("there is nothing at %q; the API has %s", clip(r.URL.Path), strings.Join(slices.Sorted(maps.Keys(routes)), ", "))
	} else if err != nil {
		return missing("there is nothing at %q; the page's address ends in a slash", clip(r.URL.Path))
	}
	http.ServeFileFS(w, r, page, "page/"+name)
	return nil
}

// download is an answer that is a file.
type download struct {
	name string
	data []byte
}

func writeJSON(w http.ResponseWriter, status int, answer any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // no answer holds a value that JSON lacks, and the browser may have gone
}

// failed answers with an error, if there is one.
func failed(w http.ResponseWriter, err error) bool {
	if refused := (refusal{status: http.StatusInternalServerError}); err != nil {
		errors.As(err, &refused)
		writeJSON(w, refused.status, map[string]string{"error": err.Error()})
	}
	return err != nil
}

// refusal is an error with its HTTP status.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Sprintf(format, args...)}
}

func bad(format string, args ...any) error { return refuse(http.StatusBadRequest, format, args...) }

func missing(format string, args ...any) error { return refuse(http.StatusNotFound, format, args...) }

// readBody decodes a request's JSON, whatever type the request says that it has.
func readBody[T any](r *http.Request) (body T, err error) {
	data, err := io.ReadAll(r.Body)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return body, refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes", maxBody)
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	err = cmp.Or(err, decoder.Decode(&body))
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is { // whose own text is about Go's types
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	if err != nil {
		return body, bad("the body is not the JSON object that this takes: %v", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return body, bad("the body goes on after its JSON object")
	}
	return body, nil
}

// number reads a parameter of the URL, which is usual if it is left out.
func number(r *http.Request, name string, usual, least, most int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return usual, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, bad("%s must be a whole number from %d to %d, not %q", name, least, most, clip(text))
	}
	return n, nil
}
