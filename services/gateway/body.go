package gateway

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/klauspost/compress/gzip"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/chronicle/chronicle/internal/limits"
)

// readBody reads and decompresses a body, and stops as soon as either form is past the limit.
func (g *gateway) readBody(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Body != http.NoBody {
			body, err := decompress(w, r)
			if err != nil {
				g.refuse(w, r, bodyFault(err))
				return
			}
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
			r.Header.Del("Content-Encoding")
		}
		next.ServeHTTP(w, r)
	})
}

var errEncoding = errors.New("the only Content-Encoding supported is gzip")

func decompress(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body := http.MaxBytesReader(w, r.Body, limits.MessageBytes)
	switch strings.ToLower(r.Header.Get("Content-Encoding")) {
	case "", "identity":
	case "gzip":
		unzipped, err := gzip.NewReader(body)
		if err != nil {
			return nil, err
		}
		body = http.MaxBytesReader(w, unzipped, limits.MessageBytes)
	default:
		return nil, errEncoding
	}
	return io.ReadAll(body)
}

func bodyFault(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return &runtime.HTTPStatusError{
			HTTPStatus: http.StatusRequestEntityTooLarge,
			Err:        status.Errorf(codes.InvalidArgument, "the body is over the limit of %d MiB, once decompressed", limits.MessageBytes>>20),
		}
	}
	fault := status.Errorf(codes.InvalidArgument, "the body cannot be read: %v", err)
	if errors.Is(err, errEncoding) {
		return &runtime.HTTPStatusError{HTTPStatus: http.StatusUnsupportedMediaType, Err: fault}
	}
	return fault
}
