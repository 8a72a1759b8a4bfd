#include "app/report/failure.h"

#include <filesystem>

#include "app/report/terminal.h"
#include "common/error.h"
#include "sim/functional/verify.h"

namespace cimsim {

Failure current_failure() {
  try {
    throw;
  } catch (const InputError& error) {
    return {printable(error.what()), 2};
  } catch (const UnmappableError& error) {
    return {printable(error.what()), 3};
  } catch (const IoError& error) {
    return {printable(error.what())};
  } catch (const std::filesystem::filesystem_error& error) {
    return {printable(error.path1().string() + ": " + error.code().message())};
  } catch (const VerificationError& error) {
    return {"verification failed: " + printable(error.what())};
  } catch (const std::bad_alloc&) {
    return {"out of memory"};
  } catch (const std::exception& error) {
    return {"internal error: " + printable(error.what())};
  }
}

}  // namespace cimsim
