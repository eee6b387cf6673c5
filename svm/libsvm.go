package svm

// LIBSVM's model file lists support vectors class by class, each with k−1
// coefficients. For the pair (i, j), class i uses column j−1 and class j column i.
// Its decision value is Σ coef·K − rho, and for a classifier favours the first class
// of the pair, so there every sign is the opposite of a Model's.

// libsvmMagic starts every file that LIBSVM writes.
const libsvmMagic = "svm_type"

var (
	libsvmTypes   = []string{CSVC: "c_svc", NuSVC: "nu_svc", OneClass: "one_class", EpsilonSVR: "epsilon_svr", NuSVR: "nu_svr"}
	libsvmKernels = []string{RBF: "rbf", Linear: "linear", Poly: "polynomial", Sigmoid: "sigmoid", Precomputed: "precomputed"}
)

// libsvmSign converts decision values to and from LIBSVM's.
func libsvmSign(t Type) float64 {
	if t.IsClassifier() {
		return -1
	}
	return 1
}

// libsvmColumn returns where a vector of the given class has its coefficient for a pair.
func libsvmColumn(class int, pair Pair) int {
	if class == pair.First {
		return pair.Later - 1
	}
	return pair.First
}
