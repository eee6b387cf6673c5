// Package libsvm reads and writes LIBSVM's model format.
//
// LIBSVM's model file lists support vectors class by class, each with k−1
// coefficients. For the pair (i, j), class i uses column j−1 and class j column i.
// Its decision value is Σ coef·K − rho, and for a classifier favours the first class
// of the pair, so there every sign is the opposite of svmgpu's.
package libsvm

import (
	"github.com/svmgpu/svmgpu/internal/enum"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// magic starts every file that LIBSVM writes.
const magic = "svm_type"

var (
	typeNames   = enum.New[trained.Type]("type", []string{trained.CSVC: "c_svc", trained.NuSVC: "nu_svc", trained.OneClass: "one_class", trained.EpsilonSVR: "epsilon_svr", trained.NuSVR: "nu_svr"})
	kernelNames = enum.New[kernel.Kind]("kernel", []string{kernel.RBF: "rbf", kernel.Linear: "linear", kernel.Poly: "polynomial", kernel.Sigmoid: "sigmoid", kernel.Precomputed: "precomputed"})
)

// sign converts decision values to and from LIBSVM's.
func sign(t trained.Type) float64 {
	if t.IsClassifier() {
		return -1
	}
	return 1
}

// coefficientColumn returns where a vector of the given class has its coefficient for a pair.
func coefficientColumn(class int, pair multiclass.Pair) int {
	if class == pair.First {
		return pair.Later - 1
	}
	return pair.First
}
