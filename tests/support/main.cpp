#include <cstdlib>

#include "gpu/validation.hpp"
#include "support/support.hpp"

namespace {

class ValidationListener : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo& /*test*/) override {
        before_ = vulcine::gpu::validationMessages();
    }
    void OnTestEnd(const testing::TestInfo& /*test*/) override {
        EXPECT_EQ(vulcine::gpu::validationMessages(), before_) << "the validation layers complained";
    }

    uint64_t before_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    setenv("RC_PARAMS", "seed=1 max_success=40 noshrink=1", 0);
    testing::InitGoogleMock(&argc, argv);
    testing::UnitTest::GetInstance()->listeners().Append(new ValidationListener);
    return RUN_ALL_TESTS();
}
