package host

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

func TestEveryServiceHasARoleAndNoOtherIsCalled(t *testing.T) {
	protoregistry.GlobalFiles.RangeFilesByPackage("chronicle.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			assert.Contains(t, serviceRoles, string(file.Services().Get(i).FullName()))
		}
		return true
	})
	err := router{}.Invoke(t.Context(), "/chronicle.v1.NewService/Call", nil, nil)
	assert.Equal(t, codes.Unimplemented, status.Code(err))
	assert.ErrorContains(t, err, "no role serves chronicle.v1.NewService")
}
