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
	"path"
	"slices"
	"strconv"
	"strings"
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
	"enable":     {http.MethodPost, action(setEnabled(true))},
	"disable":    {http.MethodPost, action(setEnabled(false))},
	"clone":      {http.MethodPost, action(clone)},
	"despawn":    {http.MethodPost, action(despawn)},
	"resources":  {http.MethodGet, (*Inspector).getResources},
	"resource":   {http.MethodGet, (*Inspector).getResource},
	"edit":       {http.MethodPost, (*Inspector).edit},
}

// ServeHTTP serves the page and the API. It goes by the end of the path, so it works
// under any prefix, with or without [http.StripPrefix].
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range safetyHeaders {
		w.Header().Set(name, value)
	}
	if err := in.serve(w, r); err != nil {
		refused := refusal{status: http.StatusInternalServerError}
		errors.As(err, &refused)
		writeJSON(w, refused.status, map[string]string{"error": err.Error()})
	}
}

func (in *Inspector) serve(w http.ResponseWriter, r *http.Request) error {
	if err := in.admit(w, r); err != nil {
		return err
	}
	folder, name := path.Split(strings.TrimSuffix(r.URL.Path, "/"))
	to, known := routes[name]
	inAPI := path.Base(folder) == "api"
	// A link on another site may lead to the page, but to nothing else.
	if _, file := path.Split(r.URL.Path); file == "" && (!inAPI || !known) {
		http.ServeFileFS(w, r, page, "page/index.html")
		return nil
	}
	if err := checkOrigin(r); err != nil {
		return err
	}
	if !inAPI || !known {
		return serveFile(w, r, name, inAPI)
	}
	if r.Method != to.method {
		w.Header().Set("Allow", to.method)
		return refuse(http.StatusMethodNotAllowed, "api/%s takes %s", name, to.method)
	}
	limited := *r
	limited.Body = http.MaxBytesReader(w, cmp.Or[io.ReadCloser](r.Body, http.NoBody), maxBody)
	answer, err := to.answer(in, &limited)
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

func serveFile(w http.ResponseWriter, r *http.Request, name string, inAPI bool) error {
	if _, err := page.Open("page/" + name); err != nil && inAPI {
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
	if err = cmp.Or(err, decoder.Decode(&body)); err != nil {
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
