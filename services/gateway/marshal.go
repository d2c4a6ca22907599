package gateway

import (
	"io"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/internal/platform/rpc"
)

// asJSON is the default form of a body.
type asJSON struct {
	*runtime.JSONPb
}

func newJSON() asJSON {
	return asJSON{&runtime.JSONPb{MarshalOptions: rpc.JSON, UnmarshalOptions: protojson.UnmarshalOptions{DiscardUnknown: true}}}
}

func (m asJSON) NewDecoder(body io.Reader) runtime.Decoder {
	return decoder(body, func(text []byte, into proto.Message) error {
		if err := rpc.CheckJSON(text); err != nil {
			return err
		}
		return m.UnmarshalOptions.Unmarshal(text, into)
	})
}

// asProtobuf lets a client that has the generated types skip JSON.
type asProtobuf struct {
	*runtime.ProtoMarshaller
}

func (asProtobuf) ContentType(any) string { return rpc.ProtobufType }

func (asProtobuf) NewDecoder(body io.Reader) runtime.Decoder { return decoder(body, rpc.Decode) }

// decoder reads a body that is a whole request, as all of the API's are. An empty one is an empty request.
func decoder(body io.Reader, decode func([]byte, proto.Message) error) runtime.DecoderFunc {
	return func(into any) error {
		encoded, err := io.ReadAll(body)
		if err != nil || len(encoded) == 0 {
			return err
		}
		return decode(encoded, into.(proto.Message))
	}
}
