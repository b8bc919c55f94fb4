package form

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/kyaml/kyaml/format/render"
)

// An endpoint's answer is sent as JSON.
type endpoint func(*http.Request) (any, error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
	answer, err := e(r)
	if growing, isStream := answer.(stream); isStream {
		err = growing.writeTo(w)
	} else if err == nil {
		send(w, http.StatusOK, answer)
	}
	if err != nil {
		fail(w, err)
	}
}

// A stream is an answer that is sent as it grows, one line of JSON at a time. It may fail only before its first.
type stream func(emit func(line any)) error

func (s stream) writeTo(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", "application/jsonl")
	return s(func(line any) {
		// These fail only if the client has left, which stops no deployment.
		_ = json.NewEncoder(w).Encode(line)
		_ = http.NewResponseController(w).Flush()
	})
}

// posted makes an endpoint that takes its request from the body.
func posted[Request any](answer func(*http.Request, Request) (any, error)) endpoint {
	return func(r *http.Request) (any, error) {
		var request Request
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&request)
		if err == nil {
			// Until the body is read to its end, the server does not notice a client that leaves.
			_, err = io.Copy(io.Discard, r.Body)
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return nil, refusal(http.StatusRequestEntityTooLarge, "the request is larger than the limit of %d MiB", maxRequestBytes>>20)
		} else if err != nil {
			return nil, refusal(http.StatusBadRequest, "the request cannot be read: %s", strings.TrimPrefix(err.Error(), "json: "))
		}
		return answer(r, request)
	}
}

type statusError struct {
	status  int
	message string
}

func (e *statusError) Error() string { return e.message }

func refusal(status int, format string, args ...any) error {
	return &statusError{status, fmt.Sprintf(format, args...)}
}

// fail takes an error with no status to be about the template or its values.
func fail(w http.ResponseWriter, err error) {
	status := http.StatusUnprocessableEntity
	if refused, ok := errors.AsType[*statusError](err); ok {
		status = refused.status
	}
	byField, _ := errors.AsType[render.ValueErrors](err)
	send(w, status, struct {
		Error  string             `json:"error"`
		Errors render.ValueErrors `json:"errors,omitempty"`
	}{err.Error(), byField})
}

func send(w http.ResponseWriter, status int, answer any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // It fails only if the client has left.
}

// values takes numbers and booleans as they are spelled, so that 1.20 stays 1.20.
type values map[string]string

func (v *values) UnmarshalJSON(data []byte) error {
	var spelled map[string]json.RawMessage
	if json.Unmarshal(data, &spelled) != nil {
		return errors.New("values must be an object")
	}
	*v = make(values, len(spelled))
	for name, raw := range spelled {
		text := string(raw)
		switch raw[0] {
		case '{', '[':
			return fmt.Errorf("the value of %s must be a string, a number or a boolean", name)
		case 'n':
			continue
		case '"':
			if err := json.Unmarshal(raw, &text); err != nil {
				return err
			}
		}
		(*v)[name] = text
	}
	return nil
}
