use crate::optimised;
use testkit::for_each;
use testkit::kernels::Kernel;
use testkit::programs::seeds;

#[test]
#[ignore = "needs the reference tools"]
fn random_kernels_end_and_compute_the_same_after_optimising() {
    for_each(seeds(100), |seed| {
        let kernel = Kernel::new(seed);
        let input = kernel.assemble()?;
        let expected = kernel.run(&input).map_err(|fault| format!("as written: {fault}"))?;
        let (fast, small) = (optimised(&input, "-O")?, optimised(&input, "-Os")?);
        kernel.expect(&expected, &fast).map_err(|fault| format!("-O: {fault}"))?;
        if small != fast {
            kernel.expect(&expected, &small).map_err(|fault| format!("-Os: {fault}"))?;
        }
        Ok(())
    });
}
