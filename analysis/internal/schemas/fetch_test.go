package schemas

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestASilentServerTimesOut(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	defer func(usual time.Duration) { downloadTimeout = usual }(downloadTimeout)
	downloadTimeout = 10 * time.Millisecond
	if _, err := get(server.URL); fmt.Sprint(err) != "no full answer came within 10ms" {
		t.Errorf("got %v", err)
	}
}
